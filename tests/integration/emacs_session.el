;;; A user's session in Emacs: see the finding, take the fix, and save. -*- lexical-binding: t -*-
;; Prints the text that was marked. The set-up under test has been loaded before this.

(defconst session-patience-seconds 60)

(defun session-await (what condition)
  (with-timeout (session-patience-seconds (error "Gave up waiting for %s" what))
    (while (not (funcall condition))
      (accept-process-output nil 0.05))))

;; A batch run has no command loop and is never idle, so their hooks and timers are run by hand.
(defun session-pause ()
  (run-hooks 'post-command-hook)
  (accept-process-output nil 0.05)
  (mapc #'timer-event-handler (copy-sequence timer-idle-list)))

(defun session-findings ()
  (session-pause)
  (flymake-start)
  (flymake-diagnostics))

(find-file (pop command-line-args-left))
(session-pause)
(session-await "the server" #'eglot-managed-p)
(goto-char (point-max))
(insert (pop command-line-args-left) "\n")
(session-await "a diagnostic" #'session-findings)

(let* ((found (car (flymake-diagnostics)))
       (start (flymake-diagnostic-beg found))
       (end (flymake-diagnostic-end found)))
  (princ (buffer-substring-no-properties start end))
  (eglot-execute (eglot-current-server) (car (eglot-code-actions start end "quickfix"))))
(session-await "the diagnostic to go" (lambda () (not (session-findings))))
(save-buffer)
